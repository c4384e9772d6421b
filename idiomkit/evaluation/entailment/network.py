"""DeBERTa-v3's layers (He et al., 2021) as an ONNX graph, since its weights are published for torch.

The large products are in 8 bits, which takes a third less time. Each token is scaled by itself, so that
an answer does not depend on the texts that share its batch. A batch has one length, and so needs no mask.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

MOST_TOKENS = 128  # up to this distance the model has a vector for each, and beyond it one for several
_LAYERS, _HEADS, _WIDTH = 12, 6, 384
_NO_DISTANCE = 256  # its row among the model's vectors of distances
_EPSILON = 1e-7
_LARGEST_WEIGHT = 63  # of 127, since AVX2 would overflow on the sum of two larger products
_INPUT_STEP, _INPUT_ZERO = np.float32(1 / 127), np.uint8(128)
_RUNTIME_OPERATORS = "com.microsoft"

Tensor = Callable[[str], np.ndarray]  # gives a weight by its name


class _Graph:
    """Each method adds its operations, and returns the name of their result."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def apply(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of a result, or a constant."""
        result = f"{operator}{len(self.nodes)}"
        names = []
        for place, value in enumerate(inputs):
            if isinstance(value, str):
                names.append(value)
            else:
                names.append(f"{result}.{place}")
                self.constants.append(numpy_helper.from_array(np.asarray(value), names[-1]))
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def normalised(self, values: Any, name: str) -> str:
        return self.apply("LayerNormalization", values, *self.parameters(name), epsilon=_EPSILON)

    def dense(self, values: str, name: str) -> str:
        weight, bias = self.parameters(name)
        return self.apply("Add", self.apply("MatMul", values, weight.T), bias)

    def dense_in_8_bits(self, values: str, name: str) -> str:
        weight, bias = self.parameters(name)
        steps = abs(weight).max(axis=1) / _LARGEST_WEIGHT
        whole_weight = np.round(weight.T / steps).astype(np.int8)
        largest = self.apply("ReduceMax", self.apply("Abs", values), [-1])
        whole = self.apply("QuantizeLinear", self.apply("Div", values, largest), _INPUT_STEP, _INPUT_ZERO)
        factors = whole, whole_weight, _INPUT_STEP, steps, _INPUT_ZERO
        product = self.apply("MatMulIntegerToFloat", *factors, domain=_RUNTIME_OPERATORS)
        return self.apply("Add", self.apply("Mul", product, largest), bias)

    def of_tokens(self, hidden: str, name: str, axes: list[int]) -> str:
        """A projection. `axes` orders its text (0), token (1), head (2) and values (3)."""
        heads = self.apply("Reshape", self.dense_in_8_bits(hidden, name), [0, 0, _HEADS, -1])
        return self.apply("Transpose", heads, perm=axes)

    def of_distances(self, vectors: str, name: str, axes: list[int]) -> str:
        """A projection of the distances that occur. `axes` orders its distance (0), head (1) and values (2).

        The runtime works out all but the last two steps once, when it loads the graph.
        """
        heads = self.apply("Reshape", self.dense(vectors, name), [0, _HEADS, -1])
        return self.apply("Transpose", self.apply("Gather", heads, "distances"), perm=axes)

    def attention(self, hidden: str, distance_vectors: str, name: str) -> str:
        """Tokens attend to each other's content, and each content to the distance between them."""
        queries = self.of_tokens(hidden, f"{name}.query_proj", [0, 2, 1, 3])
        keys = self.of_tokens(hidden, f"{name}.key_proj", [0, 2, 3, 1])
        values = self.of_tokens(hidden, f"{name}.value_proj", [0, 2, 1, 3])
        distance_queries = self.of_distances(distance_vectors, f"{name}.query_proj", [1, 0, 2])
        distance_keys = self.of_distances(distance_vectors, f"{name}.key_proj", [1, 2, 0])

        by_content = self.apply("MatMul", queries, keys)
        to_distance = self.apply(
            "GatherElements", self.apply("MatMul", queries, distance_keys), "gaps", axis=3
        )
        by_distance = self.apply(
            "GatherElements", self.apply("MatMul", distance_queries, keys), "gaps", axis=2
        )
        total = self.apply("Sum", by_content, to_distance, by_distance)
        shares = self.apply("Softmax", self.apply("Div", total, np.float32(np.sqrt(3 * _WIDTH / _HEADS))))
        by_token = self.apply("Transpose", self.apply("MatMul", shares, values), perm=[0, 2, 1, 3])
        return self.apply("Reshape", by_token, [0, 0, _WIDTH])

    def added_to(self, hidden: str, values: str, name: str) -> str:
        total = self.apply("Add", hidden, self.dense_in_8_bits(values, f"{name}.dense"))
        return self.normalised(total, f"{name}.LayerNorm")

    def classified(self, embedded: str) -> str:
        hidden = self.normalised(embedded, "deberta.embeddings.LayerNorm")
        near = slice(_NO_DISTANCE - MOST_TOKENS, _NO_DISTANCE + MOST_TOKENS)
        distance_table = self.tensor("deberta.encoder.rel_embeddings.weight")[near]
        distance_vectors = self.normalised(distance_table, "deberta.encoder.LayerNorm")
        for number in range(_LAYERS):
            layer = f"deberta.encoder.layer.{number}"
            attended = self.attention(hidden, distance_vectors, f"{layer}.attention.self")
            if number == _LAYERS - 1:  # only the first token is classified
                hidden = self.apply("Gather", hidden, 0, axis=1)
                attended = self.apply("Gather", attended, 0, axis=1)
            hidden = self.added_to(hidden, attended, f"{layer}.attention.output")
            widened = self.apply("Gelu", self.dense_in_8_bits(hidden, f"{layer}.intermediate.dense"))
            hidden = self.added_to(hidden, widened, f"{layer}.output")
        pooled = self.apply("Gelu", self.dense(hidden, "pooler.dense"))
        return self.apply("LogSoftmax", self.dense(pooled, "classifier"))


class Deberta:
    """It uses one core a call, and several threads may call it at once."""

    def __init__(self, tensor: Tensor) -> None:
        graph, declared = _Graph(tensor), helper.make_tensor_value_info
        inputs = [
            declared("embedded", TensorProto.FLOAT, ["texts", "tokens", _WIDTH]),
            declared("distances", TensorProto.INT64, ["distances"]),
            declared("gaps", TensorProto.INT64, ["texts", _HEADS, "tokens", "tokens"]),
        ]
        output = declared(graph.classified("embedded"), TensorProto.FLOAT, None)
        model = helper.make_model(
            helper.make_graph(graph.nodes, "deberta", inputs, [output], graph.constants),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME_OPERATORS, 1)],
            ir_version=10,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps that it replaces
        )

    def __call__(self, embedded: np.ndarray) -> np.ndarray:
        """From a vector for each token of each text to the log-probability of each class for each text."""
        texts, tokens, _ = embedded.shape
        distances = MOST_TOKENS + np.arange(1 - tokens, tokens)
        gaps = np.subtract.outer(range(tokens), range(tokens)) + tokens - 1  # as places in `distances`
        gaps = np.tile(gaps, (texts, _HEADS, 1, 1))
        (answers,) = self._session.run(None, {"embedded": embedded, "distances": distances, "gaps": gaps})
        return answers
