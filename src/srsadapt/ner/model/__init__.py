"""The tagger. Only this package imports PyTorch."""

from srsadapt.errors import import_extra

for _module in ("torch", "safetensors"):
    import_extra(_module, "ner")
