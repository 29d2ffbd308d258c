"""The two markers together, on the video's clock."""

from dataclasses import dataclass

import numpy as np

from ..core.errors import UserError
from .trackers.log import TrackerLog
from .trackers.motion import Motion
from .transforms import Transform, inverse, twist_of

_SECONDS_FOR_SPEED = 0.004


@dataclass(frozen=True, slots=True)
class Tracking:
    """Times are seconds from the log's first, which is video time plus the offset."""

    instrument: Motion
    endoscope: Motion

    @classmethod
    def of(cls, log: TrackerLog, instrument: str | None, endoscope: str | None) -> "Tracking":
        markers = log.tool(instrument), log.tool(endoscope)
        if markers[0] is markers[1]:
            raise UserError("The instrument and the endoscope are the same tool. Choose one marker for each.")
        return cls(*(Motion(samples, log.first_time) for samples in markers))

    @property
    def span(self) -> tuple[float, float]:
        return max(self.instrument.times[0], self.endoscope.times[0]), min(
            self.instrument.times[-1], self.endoscope.times[-1]
        )

    @property
    def noise(self) -> np.ndarray:
        return np.append(self.instrument.noise, self.endoscope.noise)

    def covers(self, times: np.ndarray) -> np.ndarray:
        return self.instrument.covers(times) & self.endoscope.covers(times)

    def endoscope_from_instrument(self, times: np.ndarray) -> Transform:
        return inverse(self.endoscope.at(times)) @ self.instrument.at(times)

    def velocity(self, times: np.ndarray) -> np.ndarray:
        """Of the instrument's marker against the endoscope's, as a twist a second in its own frame."""
        around = times + np.array([-_SECONDS_FOR_SPEED, _SECONDS_FOR_SPEED]).reshape(2, *[1] * times.ndim)
        around = np.where(self.covers(around), around, times)
        before, after = self.endoscope_from_instrument(around)
        return twist_of(inverse(before) @ after) / np.maximum(around[1] - around[0], _SECONDS_FOR_SPEED)[..., None]
