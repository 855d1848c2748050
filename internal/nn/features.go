package nn

// Flag is 1 for true and 0 for false.
func Flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// Flags turns conditions into features.
func Flags(conditions ...bool) []float32 {
	features := make([]float32, len(conditions))
	for i, b := range conditions {
		features[i] = Flag(b)
	}
	return features
}
