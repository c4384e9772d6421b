"""The settings of each kind of model. Those that the PETCI paper gives are its values."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

BERT = "google-bert/bert-base-uncased"


class TrainingSettings(BaseModel):
    """What the one training loop needs to know."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    base: str = Field(description="A model's name on the Hugging Face hub, or a folder")
    optimizer: Literal["adagrad", "adamw"]
    learning_rate: float = Field(gt=0)
    weight_decay: float = Field(ge=0)
    batch_size: int = Field(ge=1)
    epochs: int = Field(ge=1, description="The most passes over the training set")
    dropout: float = Field(ge=0, lt=1)
    warmup_steps: int = Field(default=0, ge=0, description="AdamW only; then a linear decay")
    check_steps: int = Field(default=0, ge=0, description="Steps between dev checks; 0: an epoch")
    patience: int = Field(ge=1, description="Stop after this many checks with no gain")
    average_steps: int = Field(default=0, ge=0, description="Span of the running mean of weights")


class ClassifierSettings(TrainingSettings):
    objective: Literal["sources", "paper"] = "sources"


class RecurrentSettings(ClassifierSettings):
    memory: int = Field(ge=1, le=4096)
    glove: str = Field(default="", description="A GloVe text file to use in place of `base`")
    vector_learning_rate: float = Field(ge=0)


class TreeSettings(RecurrentSettings):
    parser: str = Field(default="en_core_web_sm", description="A spaCy pipeline")


class BertSettings(ClassifierSettings):
    frozen_layers: int = Field(default=0, ge=0)


class RewriterSettings(TrainingSettings):
    """The defaults here are those of a saved model whose card lacks them."""

    sees_idiom: bool = Field(default=False, description="Its characters' glosses and machine translations")
    inputs_per_entry: int = Field(default=0, ge=0, description="How many of an entry's to train on; 0: all")


_LSTM = RecurrentSettings(
    base=BERT,
    memory=168,
    optimizer="adagrad",
    learning_rate=0.05,
    vector_learning_rate=0.01,
    weight_decay=1e-4,
    batch_size=25,
    dropout=0.5,
    epochs=100,
    patience=10,
    average_steps=500,
)
DEFAULTS: dict[str, TrainingSettings] = {
    "lstm": _LSTM,
    "tree-lstm": TreeSettings.model_validate(_LSTM.model_dump() | {"memory": 150}),
    "bert": BertSettings(
        base=BERT,
        optimizer="adamw",
        learning_rate=5e-5,
        weight_decay=0.01,
        batch_size=16,
        dropout=0.1,
        epochs=3,
        warmup_steps=500,
        check_steps=500,
        patience=2,
        average_steps=500,
    ),
    "ranker": TrainingSettings(
        base="sentence-transformers/all-MiniLM-L6-v2",
        optimizer="adamw",
        learning_rate=1e-4,
        weight_decay=0.01,
        batch_size=16,
        dropout=0.1,
        epochs=3,
        warmup_steps=40,
        patience=2,
    ),
    "rewriter": RewriterSettings(
        base="google/flan-t5-small",
        optimizer="adamw",
        sees_idiom=True,
        inputs_per_entry=2,
        learning_rate=5e-4,
        weight_decay=0.01,
        batch_size=32,
        dropout=0.1,
        epochs=1,
        warmup_steps=30,
        check_steps=110,
        patience=5,
    ),
}
KINDS = tuple(DEFAULTS)
CLASSIFIERS = tuple(kind for kind in KINDS if kind != "rewriter")
