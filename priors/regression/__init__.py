"""What the priors of a regression imply, before it is fitted."""

from .defaults import default_priors as default_priors
from .described import describe as describe
from .draws import Draws as Draws
from .model import Regression as Regression
from .noise import Noise as Noise
from .plausibility import Plausibility as Plausibility
from .shrinkage import R2D2 as R2D2
from .shrinkage import Horseshoe as Horseshoe
from .shrinkage import RegularisedHorseshoe as RegularisedHorseshoe
from .sparsity import Sparsity as Sparsity
