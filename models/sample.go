package models

import _ "embed" // for the sample graph

// SampleName is the name of Sample's file, which gives its format.
const SampleName = "sample.nt.zst"

// Sample is a small graph of countries, cities and films in DBpedia's vocabulary. SAMPLE.md gives its sources.
//
//go:embed sample.nt.zst
var Sample []byte
