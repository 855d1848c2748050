# docs/benchmarks.md describes these. ROWS picks some of the benchmark's rows, as in: make bench ROWS=encoder
ROWS  ?= encoder questions indexing queries waits
PEERS := $(CACHE)/peers
BENCH  = bin/bench --data "$(DBPEDIA)" --python "$(PEERS)/bin/python"

.PHONY: bench scale bench-build peers

bench: bench-build peers
	@scripts/install-servers.sh
	$(BENCH) $(ROWS) $(ARGS)

scale: bench-build
	$(BENCH) scale --every 5 $(ARGS)

bench-build: build
	go build -o bin/bench ./bench

# PyPI's torch would bring 3 GB of CUDA libraries.
peers:
	@test -x "$(PEERS)/bin/pip" || micromamba create -y -q -p "$(PEERS)" --override-channels -c conda-forge \
		python=3.12 pip "pytorch=$(TORCH_VERSION)=cpu_mkl*"
	@"$(PEERS)/bin/pip" install --quiet --root-user-action ignore --only-binary :all: -r bench/peers/requirements.txt
