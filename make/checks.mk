# The checks of the service under load and abuse: see docs/testing.md.
AXE_VERSION := 4.14.1
SCHEMATHESIS_VERSION := 4.32.5
SCHEMATHESIS := $(CACHE)/schemathesis-$(SCHEMATHESIS_VERSION)/bin/schemathesis

FUZZ_TIME ?= 5m
FUZZ ?= query/FuzzParse handlers/FuzzGerbilBody kb/FuzzOpen answer/FuzzModelFile answer/FuzzAsk

.PHONY: axe fuzz race schemathesis soak

test: axe

axe:
	@scripts/install-axe.sh "$(CACHE)/axe" $(AXE_VERSION)

fuzz: libtorch
	$(foreach target,$(FUZZ),go test ./$(dir $(target)) -run '^$$' -fuzz '^$(notdir $(target))$$' \
		-fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x $(ARGS) &&) true

race: libtorch postgres
	go test -race -timeout 60m $(ARGS) ./web ./handlers ./rewards ./calibrate ./answer ./internal/quant

schemathesis: build $(SCHEMATHESIS)
	scripts/schemathesis.sh bin/karl "$(SCHEMATHESIS)" $(ARGS)

soak: build
	go run ./scripts/soak $(ARGS)

$(SCHEMATHESIS):
	python3 -m venv "$(CACHE)/schemathesis-$(SCHEMATHESIS_VERSION)"
	"$(@D)/pip" install --quiet schemathesis==$(SCHEMATHESIS_VERSION)
