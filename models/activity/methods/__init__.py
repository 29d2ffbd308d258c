"""The OSSAR paper's method and its baselines. A new one is one class, and one line here and in `METHOD_TITLES`."""

from .arpl_cs import ArplWithConfusingSamples
from .base import Method
from .dear import Dear
from .dias import Dias
from .mls import MaximumLogit
from .openmax import OpenMax
from .reciprocal import Arpl, Ossar, Rpl

METHODS: dict[str, type[Method]] = {
    "openmax": OpenMax,
    "rpl": Rpl,
    "dias": Dias,
    "dear": Dear,
    "arpl": Arpl,
    "arpl-cs": ArplWithConfusingSamples,
    "mls": MaximumLogit,
    "ossar": Ossar,
}
