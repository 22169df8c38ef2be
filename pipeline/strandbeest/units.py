"""Factors between units. A kit is in mm and g, a robot in SI, and people read a mix of both."""

MM_PER_M = 1000
G_PER_KG = 1000
MNM_PER_NM = 1000
MS_PER_S = 1000
S_PER_MINUTE = 60
BYTES_PER_MB = 1e6
