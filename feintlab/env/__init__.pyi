from .batched import BatchEnv as BatchEnv
from .batched import BatchStep as BatchStep
from .one_agent import GymEnv as GymEnv
from .two_agents import ParallelEnv as ParallelEnv
