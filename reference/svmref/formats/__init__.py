"""Files: data, certificates and other libraries' models."""
