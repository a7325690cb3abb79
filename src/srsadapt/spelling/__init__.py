"""What is learnt of a language from its terminologies and its dictionary: its spelling, its words and its phrases."""

from srsadapt.spelling.cognates import Cognates
from srsadapt.spelling.learning import LearntLanguage, learn

__all__ = ["Cognates", "LearntLanguage", "learn"]
