.PHONY: eval-calibration

eval-calibration: libtorch
	go run ./calibrate/experiment --data "$(DATA)" --cache "$(CACHE)" $(ARGS)
