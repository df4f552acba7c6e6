"""The half of audio that makes samples. Its state is its own, apart from any world."""
