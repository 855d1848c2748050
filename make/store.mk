# The private Postgres. Each major version has a folder of its own, since a database needs the one that made it.
POSTGRES_VERSION ?= 17
POSTGRES := $(CACHE)/postgresql-$(POSTGRES_VERSION)

.PHONY: postgres

build test: postgres

postgres: $(POSTGRES)/installed

# libtorch comes first for its check that micromamba is there.
$(POSTGRES)/installed: | libtorch
	@echo "Installing Postgres $(POSTGRES_VERSION) into $(POSTGRES)" >&2
	@rm -rf "$(POSTGRES)"
	@micromamba create -y -q -p "$(POSTGRES)" --override-channels -c conda-forge postgresql=$(POSTGRES_VERSION)
	@touch "$@"
