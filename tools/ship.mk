# Installing and packaging.
.PHONY: install uninstall dist deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share

# The collapsers of FlameGraph and inferno, by the names that scripts call them.
LINKS := $(addprefix stackcollapse-,perf dtrace oprofile pprof go vtune vtune-mc bpftrace bcc stap gdb elfutils \
    faulthandler jstack java-exceptions sample instruments xctrace cpuprofile chrome-tracing speedscope vsprof ghcprof \
    recursive)

COMPLETIONS := $(foreach shell,bash zsh fish,$(NAMES:%=$(BUILD)/completions/%.$(shell)))
$(BUILD)/completions/%: $(PROGRAMS)
	@mkdir -p $(@D)
	$(PROGRAM_FOLDER)/$(basename $*) --describe $(subst .,,$(suffix $*)) > $@

INSTALLED_COMPLETIONS = "$(DESTDIR)$(DATADIR)/bash-completion/completions/$$name" \
    "$(DESTDIR)$(DATADIR)/zsh/$(ZSH_FOLDER)/_$$name" "$(DESTDIR)$(DATADIR)/fish/vendor_completions.d/$$name.fish"
ZSH_FOLDER ?= site-functions
HAS_CMARK := $(shell command -v cmark)

install: $(PROGRAMS) $(COMPLETIONS) $(if $(HAS_CMARK),$(MAN_PAGES))
	install -d "$(DESTDIR)$(BINDIR)"
	install -m 755 $(PROGRAMS) "$(DESTDIR)$(BINDIR)"
	set -e; for link in $(LINKS); do ln -sf stackcollapse "$(DESTDIR)$(BINDIR)/$$link"; done
	set -e; for name in $(NAMES); do set -- $(INSTALLED_COMPLETIONS); for shell in bash zsh fish; do \
	    install -d "$${1%/*}"; install -m 644 $(BUILD)/completions/$$name.$$shell "$$1"; shift; done; done
ifeq ($(HAS_CMARK),)
	@echo 'cmark is not installed, so there are no man pages.'
else
	install -d "$(DESTDIR)$(DATADIR)/man/man1"
	install -m 644 $(MAN_PAGES) "$(DESTDIR)$(DATADIR)/man/man1"
endif

uninstall:
	for name in $(NAMES) $(LINKS); do rm -f "$(DESTDIR)$(BINDIR)/$$name"; done
	for name in $(NAMES); do rm -f "$(DESTDIR)$(DATADIR)/man/man1/$$name.1" $(INSTALLED_COMPLETIONS); done

DIST := flashover-$(VERSION)
DIST_FILES := $(wildcard *.md) LICENSE Makefile .ci .clang-format .clang-tidy .gitignore \
    bench cli collapse core docs export flamegraph profile record share tests tools
dist:
	rm -rf $(BUILD)/$(DIST) && mkdir -p $(BUILD)/$(DIST)
	tar -cf - --exclude=node_modules $(DIST_FILES) | tar -xf - -C $(BUILD)/$(DIST)
	tar -C $(BUILD) -czf $(BUILD)/$(DIST).tar.gz $(DIST)
	rm -rf $(BUILD)/$(DIST)

# A package uses the system's shared libraries, so that it gets their security updates.
deb: $(LIBRARY)
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) install LINK_IN=no PROGRAM_FOLDER=$(BUILD)/deb DESTDIR=$(BUILD)/deb/root PREFIX=/usr ZSH_FOLDER=vendor-completions
	tools/make-deb $(BUILD)/deb $(VERSION) $(BUILD)
