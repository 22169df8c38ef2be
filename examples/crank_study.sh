#!/bin/sh
# Crank length against cost of transport. The project's workflow publishes crank-study/ as an artifact.
strandbeest sweep --vary lengths.m=10:15.4:28 --measure walk --out crank-study/walks.csv \
    --plot crank-study/cost.png --figure cost_of_transport
