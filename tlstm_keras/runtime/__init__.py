"""Runs a trained network without TensorFlow, from the graph that `models.conversion` makes."""
