"""Names for the kinds of array that the statistics work on."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
BigIntegers = NDArray[np.object_]  # Python's integers, which cannot overflow
Records = NDArray[np.void]
