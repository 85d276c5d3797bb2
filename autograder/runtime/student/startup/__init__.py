"""On the PYTHONPATH of a confined submission, so that each Python that it starts runs `sitecustomize`."""
