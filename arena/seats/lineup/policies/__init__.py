"""Trained policies as bots: our own `.npz` files, and ONNX networks."""
