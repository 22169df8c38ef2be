"""From a run's SI units to those that people read."""

MM_PER_M = 1000
G_PER_KG = 1000
MNM_PER_NM = 1000
MS_PER_S = 1000
