"""The model files of LIBSVM and LIBLINEAR, as they stand: label order and signs are theirs."""
