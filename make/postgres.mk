# The private Postgres. Each major version has a folder of its own, since a database needs the one that made it.
POSTGRES_VERSION ?= 17
POSTGRES := $(CACHE)/postgresql-$(POSTGRES_VERSION)

.PHONY: postgres

build test: postgres

postgres: $(POSTGRES)/installed

# A copy for archives. It runs only under karl, which hands it its own folder as file descriptor 4.
PORTABLE_POSTGRES := $(POSTGRES)-portable
$(PORTABLE_POSTGRES)/installed: RELOCATE := --relocate-prefix /proc/self/fd/4

# libtorch comes first for its check that micromamba is there.
$(POSTGRES)/installed $(PORTABLE_POSTGRES)/installed: | libtorch
	@echo "Installing Postgres $(POSTGRES_VERSION) into $(@D)" >&2
	@rm -rf "$(@D)"
	@micromamba create -y -q -p "$(@D)" $(RELOCATE) --override-channels -c conda-forge postgresql=$(POSTGRES_VERSION)
	@touch "$@"
