"""Factors between units. A kit is in mm and g, a robot in SI, and people read a mix of both."""

import math

MM_PER_M = 1000
M_PER_MM = 1 / MM_PER_M
G_PER_KG = 1000
KG_PER_G = 1 / G_PER_KG
RAD_S_PER_RPM = math.pi / 30
MNM_PER_NM = 1000
MS_PER_S = 1000
S_PER_MINUTE = 60
COULOMBS_PER_MAH = 3.6
BYTES_PER_MB = 1e6
