"""The half of audio that runs in the tick: which voices play, where they are, and how loud."""
