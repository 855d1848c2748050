# Everything that is installed goes into one folder that does not depend on the checkout, because gotch is compiled
# again whenever one of its flags changes.
CACHE  := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/karl
DEVICE ?= cpu
TESTS  ?= ./...
TORCH_VERSION := 2.10.0
LINT_VERSION  := 2.12.2
TORCH := $(CACHE)/libtorch-$(TORCH_VERSION)-$(DEVICE)
LINT  := $(CACHE)/golangci-lint-$(LINT_VERSION)/bin/golangci-lint

export CGO_ENABLED  := 1
export CGO_CXXFLAGS := -w -I$(TORCH)/include -I$(TORCH)/include/torch/csrc/api/include -include $(TORCH)/gotch/compat.h
export CGO_LDFLAGS  := -L$(TORCH)/lib -Wl,-rpath,$(TORCH)/lib -L$(TORCH)/gotch

# The public data sets that the shipped model is trained and measured on; docs/training.md describes the folder.
DATA ?= ../shared/data
DBPEDIA := $(DATA)/dbpedia

.PHONY: run build test lint libtorch model smoke-dbpedia

run: build
	bin/karl serve $(ARGS)

build: libtorch
	go build -o bin/karl ./cmd/karl

test: libtorch
	@scripts/install-servers.sh
	go test -timeout 15m $(TESTS)

lint: libtorch $(LINT)
	$(LINT) run --timeout 15m ./...
	scripts/lint-js.sh
	scripts/lint-python.sh

libtorch:
	@scripts/install-libtorch.sh "$(TORCH)" $(TORCH_VERSION) $(DEVICE)

$(LINT):
	micromamba create -y -q -p "$(CACHE)/golangci-lint-$(LINT_VERSION)" --override-channels -c conda-forge golangci-lint=$(LINT_VERSION)

TRAIN := bin/karl train karl --graph $(DBPEDIA)/graph --templates $(DBPEDIA)/as-published/dbnqa-templates.csv \
	$(foreach set,lcquad qald9 simple,$(DBPEDIA)/questions/$(set).train.json --dev $(DBPEDIA)/questions/$(set).dev.json)

# The second round has new synthetic questions, and more that are like the human-written ones.
model: build
	$(TRAIN) --out "$(CACHE)/training/first.safetensors"
	$(TRAIN) --from "$(CACHE)/training/first.safetensors" --seed 2 --rate 0.0007 --epochs 3 \
		--synthetic 24000 --swapped 7000 --filled 4000 --worlds 68 --sample 1000 --refusals 1000 --out models/karl.safetensors

include $(wildcard make/*.mk)

# The only target that contacts a public endpoint.
smoke-dbpedia: build
	bin/karl ask --endpoint https://dbpedia.org/sparql "What is the capital of Canada?" | grep Ottawa
