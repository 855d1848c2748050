// Package models embeds what karl ships with: the trained model and the sample graph.
package models

import _ "embed"

// KARL is the shipped model. MODEL.md is its card.
//
//go:embed karl.safetensors
var KARL []byte
