"""`train --terminology`: retrofitting, with its default settings, of the model that has just been trained."""

from collections.abc import Sequence

from srsadapt import progress
from srsadapt.languages import Language
from srsadapt.text import Tokenizer
from srsadapt.training.retrofit.combining import GivenModel, retrofitted
from srsadapt.training.retrofit.given_keys import GivenKeys
from srsadapt.training.retrofit.knowledge import knowledge_of
from srsadapt.training.retrofit.settings import RetrofitSettings
from srsadapt.training.retrofit.sources import read_sources
from srsadapt.training.retrofit.storing import as_stored
from srsadapt.training.retrofit.teacher import Teacher
from srsadapt.training.retrofit.word_space import WordSpace
from srsadapt.training.settings import ModelFormat, VectorSettings
from srsadapt.training.trained import TrainedVectors
from srsadapt.vectors.taught import Taught


class AfterTraining:
    """The terminologies are read before the training, so that a slip in one does not cost hours."""

    def __init__(self, specs: Sequence[str], lang: Language, settings: VectorSettings) -> None:
        self._vector_settings = settings
        self._settings = RetrofitSettings(seed=settings.seed)
        self._sources = read_sources(specs, lang, self._settings.max_concepts)
        self._knowledge = knowledge_of(self._sources)
        if not self._knowledge.counts():
            progress.log.warning("The terminologies have no synonym, definition, parent or brand to teach.")

    def retrofit(self, model: TrainedVectors, tokenizer: Tokenizer, format: ModelFormat) -> TrainedVectors:
        lang = self._sources.lang
        given = GivenModel("The model", lang.tag, WordSpace.of_ranked(model.words, model.vectors))
        teacher = Teacher(self._knowledge, GivenKeys([given.space]), tokenizer, lang, self._settings)
        counts = dict(zip(model.words, model.counts.tolist(), strict=True))
        return as_stored(retrofitted([given], teacher, self._sources), self._vector_settings, format, counts)

    def taught(self) -> Taught:
        return Taught.of(self._sources.labels, self._knowledge.taught_names())
