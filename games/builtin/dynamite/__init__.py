"""Dynamite: rock, paper, scissors with a few sticks of dynamite and a rising stake."""
