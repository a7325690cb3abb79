"""Languages: their tags, and what srsadapt knows of each."""

from srsadapt.languages.profile import AnswerWords, Profile, ServiceTags, all_profiles, profile_of
from srsadapt.languages.tags import Language, language

__all__ = ["AnswerWords", "Language", "Profile", "ServiceTags", "all_profiles", "language", "profile_of"]
