"""Files: data, certificates and other libraries' models."""

from svmref.formats.certificates.files import read_certificate, write_certificate
from svmref.formats.data.dataset import Dataset
from svmref.formats.data.files import read_data
from svmref.formats.data.labelled_text import LabelledText, read_labelled_text

__all__ = [
    "Dataset",
    "LabelledText",
    "read_certificate",
    "read_data",
    "read_labelled_text",
    "write_certificate",
]
