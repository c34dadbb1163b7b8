"""The model files of LIBSVM and LIBLINEAR, read as trained models."""
