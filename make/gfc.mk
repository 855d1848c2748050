# GFC in its paper's setting: see docs/gfc.md.
GFC_WORK ?= $(CACHE)/gfc
GFC_SLICE ?= $(GFC_WORK)/slice.idx
PYTORCH := $(CACHE)/pytorch-$(TORCH_VERSION)/bin/python

.PHONY: eval-metaqa bench-gfc

eval-metaqa: build
	go run ./scripts/evalgfc bin/karl "$(DATA)" "$(GFC_WORK)"

bench-gfc: libtorch | $(PYTORCH) $(GFC_WORK)/metaqa.safetensors $(GFC_SLICE)
	KARL_TEST_METAQA="$(abspath $(DATA))/metaqa" KARL_TEST_METAQA_MODEL="$(abspath $(GFC_WORK))/metaqa.safetensors" \
	KARL_TEST_PYTORCH="$(PYTORCH)" KARL_TEST_SLICE_INDEX="$(abspath $(GFC_SLICE))" \
		go test -p 1 -cpu 1 -run '^$$' -bench 'Follow|Hub' ./gfc/...

$(GFC_WORK)/metaqa.safetensors:
	$(MAKE) eval-metaqa

$(GFC_SLICE): | build
	mkdir -p "$(@D)"
	bin/karl index "$(DBPEDIA)/graph" --out "$@"

$(PYTORCH):
	micromamba create -y -q -p "$(CACHE)/pytorch-$(TORCH_VERSION)" --override-channels -c conda-forge pytorch-cpu=$(TORCH_VERSION)
