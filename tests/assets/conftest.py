import pytest

from feintlab.animation.formats import read
from feintlab.animation.kinematics import world_positions
from feintlab.assets import BOXER_GLB


@pytest.fixture(scope="session")
def boxer():
    """The committed file, read as any user's would be."""
    return read(BOXER_GLB)


@pytest.fixture(scope="session")
def moves(boxer):
    return {clip.name: clip for clip in boxer.clips}


@pytest.fixture(scope="session")
def joint(boxer):
    """From a Mixamo joint name to its node."""
    return {name.removeprefix("mixamorig:"): node for node, name in enumerate(boxer.skeleton.names)}


@pytest.fixture(scope="session")
def paths(boxer, moves):
    """Each move's (frames, joints, 3) world positions. The joints are the first nodes."""
    joints = boxer.skeleton.is_joint
    return {
        name: world_positions(boxer.skeleton, clip.poses)[:, joints] for name, clip in moves.items()
    }
