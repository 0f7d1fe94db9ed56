# The manuals, installing and packaging.
.PHONY: docs install uninstall dist deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
NAMES := $(notdir $(PROGRAMS))

# The collapsers of FlameGraph and inferno, by the names that scripts call them.
LINKS := $(addprefix stackcollapse-,perf dtrace oprofile pprof go vtune vtune-mc bpftrace bcc stap gdb elfutils \
    faulthandler jstack java-exceptions sample instruments xctrace cpuprofile chrome-tracing speedscope vsprof ghcprof \
    recursive)

MAN_PAGES := $(NAMES:%=$(BUILD)/man/%.1)
COMPLETIONS := $(foreach shell,bash zsh fish,$(NAMES:%=$(BUILD)/completions/%.$(shell)))
MANUAL := $(patsubst docs/%.md,$(BUILD)/manual/%.html,$(wildcard docs/*.md)) $(NAMES:%=$(BUILD)/manual/%.1.html) \
    $(addprefix $(BUILD)/manual/,index.html examples.html ARCHITECTURE.html CHANGELOG.html example.svg)

docs: $(MAN_PAGES) $(MANUAL)

$(BUILD)/completions/%: $(PROGRAMS)
	@mkdir -p $(@D)
	$(PROGRAM_FOLDER)/$(basename $*) --describe $(subst .,,$(suffix $*)) > $@

# A page's source has its name and its closing sections. What lies between comes from the program.
.PRECIOUS: $(BUILD)/man/%.1.md
$(BUILD)/man/%.1.md: share/man/%.md share/man/common.md $(PROGRAM_FOLDER)/%
	@mkdir -p $(@D)
	{ sed 4q $< && $(PROGRAM_FOLDER)/$* --describe markdown && sed 1,4d $< && echo && cat share/man/common.md; } > $@

$(BUILD)/man/%.1: $(BUILD)/man/%.1.md
	{ echo '.TH $(shell echo $* | tr a-z A-Z) 1 "" "Flashover $(VERSION)"' && cmark --to man $<; } > $@

define RENDER
@mkdir -p $(@D)
tools/render-page $< > $@
endef
PAGE_TOOLS := tools/render-page share/manual.css
$(BUILD)/manual/index.html: README.md $(PAGE_TOOLS)
	$(RENDER)
$(BUILD)/manual/%.html: docs/%.md $(PAGE_TOOLS)
	$(RENDER)
$(BUILD)/manual/%.html: $(BUILD)/man/%.md $(PAGE_TOOLS)
	$(RENDER)
$(BUILD)/manual/%.html: %.md $(PAGE_TOOLS)
	$(RENDER)
$(BUILD)/manual/examples.html: $(BUILD)/examples.md $(PAGE_TOOLS)
	$(RENDER)
$(BUILD)/manual/example.svg: docs/example.svg
	@mkdir -p $(@D)
	cp $< $@

DEMO := share/demo/python.perf.txt.zst
$(BUILD)/examples.md: $(DEMO) $(PROGRAMS)
	$(BUILD)/stackcollapse -q --time ..11 $(DEMO) > $(BUILD)/first-half.folded
	$(BUILD)/stackcollapse -q --time 11.. $(DEMO) > $(BUILD)/second-half.folded
	{ printf '# Live examples\n\nPython at work on its own library. Click to zoom, press `/` to search and `?` for help.\n\n' && \
	  $(BUILD)/flamegraph -q --merge-recursion --max-depth 30 $(DEMO) && echo && \
	  $(BUILD)/flamegraph -q --flamechart --max-depth 20 $(DEMO) && echo && \
	  $(BUILD)/flamegraph -q --diff --max-depth 20 --title 'First half against second' $(BUILD)/first-half.folded \
	      $(BUILD)/second-half.folded; } > $@

# The README's picture. It is committed, so it is rebuilt only on request.
.PHONY: example
EXAMPLE ?= docs/example.svg
example: all
	$(BUILD)/flamegraph -q --static --width 900 --skip-after PyEval_EvalCode --max-depth 20 \
	    --title 'Python at work on its own library' $(DEMO) -o $(EXAMPLE)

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
