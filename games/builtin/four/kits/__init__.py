"""The parts of starter kits and file hosts that belong to this folder."""
