"""A pretrained model that says whether one English text entails another, without torch.

Start at `model.entailment`. `files` finds and checks the weights, and `network` runs them in onnxruntime.
"""
