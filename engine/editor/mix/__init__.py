"""What the sound panels show and change: the mix, the live output, clips, presets and sources."""
