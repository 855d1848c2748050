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

# The linter's cache holds full paths, so one that checkouts share reports the files of another, past their nolint marks.
lint: libtorch $(LINT)
	GOLANGCI_LINT_CACHE="$(CURDIR)/bin/.lint" $(LINT) run --timeout 15m ./...
	scripts/lint-js.sh
	scripts/lint-python.sh

libtorch:
	@scripts/install-libtorch.sh "$(TORCH)" $(TORCH_VERSION) $(DEVICE)

$(LINT):
	micromamba create -y -q -p "$(CACHE)/golangci-lint-$(LINT_VERSION)" --override-channels -c conda-forge golangci-lint=$(LINT_VERSION)

ROUNDS  := $(CACHE)/training
LESSONS := --graph $(DBPEDIA)/graph --templates $(DBPEDIA)/as-published/dbnqa-templates.csv \
	$(foreach set,lcquad qald9 simple,$(DBPEDIA)/questions/$(set).train.json --dev $(DBPEDIA)/questions/$(set).dev.json)

# The second round has new synthetic questions, and more that are like the human-written ones.
# The other two train GFC, the last mostly on long chains.
model: build
	bin/karl train karl $(LESSONS) --out "$(ROUNDS)/1.safetensors"
	bin/karl train karl $(LESSONS) --from "$(ROUNDS)/1.safetensors" --seed 2 --rate 0.0007 --epochs 3 \
		--synthetic 24000 --swapped 7000 --filled 4000 --worlds 68 --sample 1000 --refusals 1000 --out "$(ROUNDS)/2.safetensors"
	bin/karl train fallback $(LESSONS) --model "$(ROUNDS)/2.safetensors" --epochs 4 \
		--synthetic 34000 --swapped 5000 --filled 2000 --worlds 90 --sample 1500 --refusals 1000 --out "$(ROUNDS)/3.safetensors"
	bin/karl train fallback $(LESSONS) --model "$(ROUNDS)/3.safetensors" --rate 0.0007 --epochs 1 --chains 10000 \
		--synthetic 8000 --swapped 1000 --filled 0 --worlds 30 --sample 500 --refusals 300 --out models/karl.safetensors

include $(wildcard make/*.mk)

# The only target that contacts a public endpoint.
smoke-dbpedia: build
	bin/karl ask --endpoint https://dbpedia.org/sparql "What is the capital of Canada?" | grep Ottawa
