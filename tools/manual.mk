# The man pages, the HTML manual and the pictures in the docs.
.PHONY: docs

MAN_PAGES := $(NAMES:%=$(BUILD)/man/%.1)
# The files that pages show or link to.
ATTACHMENTS := $(patsubst docs/%,$(BUILD)/manual/%,$(wildcard docs/*.svg docs/*.png docs/*.c))
PAGES := index examples $(basename $(notdir $(wildcard docs/*.md))) $(NAMES:=.1) ARCHITECTURE CHANGELOG CONTRIBUTING
MANUAL := $(PAGES:%=$(BUILD)/manual/%.html) $(ATTACHMENTS)

# A page whose source is gone would otherwise stay in the manual.
docs: $(MAN_PAGES) $(MANUAL)
	@rm -f $(filter-out $(MANUAL),$(wildcard $(BUILD)/manual/*))

# A page's source has its name and its closing sections. What lies between comes from the program.
.PRECIOUS: $(BUILD)/man/%.1.md
$(BUILD)/man/%.1.md: share/man/%.md share/man/common.md $(PROGRAM_FOLDER)/%
	@mkdir -p $(@D)
	{ sed 4q $< && $(PROGRAM_FOLDER)/$* --describe markdown && sed 1,4d $< && echo && cat share/man/common.md; } > $@

$(BUILD)/man/%.1: $(BUILD)/man/%.1.md
	{ echo '.TH $(shell echo $* | tr a-z A-Z) 1 "" "Flashover $(VERSION)"' && cmark --to man $<; } > $@

define RENDER
@mkdir -p $(@D)
tools/render-page $< $(@F) > $@
endef
PAGE_TOOLS := tools/render-page share/manual/style.css share/manual/navigation.html
$(BUILD)/manual/index.html: README.md $(PAGE_TOOLS)
	$(RENDER)
$(BUILD)/manual/%.html: docs/%.md $(PAGE_TOOLS)
	$(RENDER)
$(BUILD)/manual/%.html: %.md $(PAGE_TOOLS)
	$(RENDER)
$(BUILD)/manual/%.html: $(BUILD)/pages/%.md $(PAGE_TOOLS)
	$(RENDER)
$(ATTACHMENTS): $(BUILD)/manual/%: docs/%
	@mkdir -p $(@D)
	cp $< $@

# In the manual, a man page's sections go under a heading with its name.
.PRECIOUS: $(BUILD)/pages/%.1.md
$(BUILD)/pages/%.1.md: $(BUILD)/man/%.1.md
	@mkdir -p $(@D)
	{ echo '# $*(1)' && sed 's/^#/##/' $<; } > $@

$(BUILD)/pages/examples.md: share/manual/examples.md tools/run-examples $(wildcard share/demo/*.zst) $(PROGRAMS)
	@mkdir -p $(@D)
	(cd share/demo && PATH="$(abspath $(PROGRAM_FOLDER)):$$PATH" ../../tools/run-examples ../../$<) > $@

# Takes the README's picture again, which needs Chromium and pngquant. It is committed, so no other goal remakes it.
.PHONY: screenshot
screenshot: all
	$(BUILD)/flamegraph -q --title 'Flashover at work' --height 18 --max-depth 17 --no-comm \
	    --hide '^(_start|__libc_start.*|clone3|start_thread|parallel_run|work)$$' share/demo/zstd.perf.txt.zst -o $(BUILD)/screenshot.svg
	chromium --headless --no-sandbox --disable-gpu --disable-background-networking --hide-scrollbars --virtual-time-budget=5000 \
	    --window-size=1000,550 --force-device-scale-factor=2 --screenshot=$(BUILD)/screenshot.png \
	    'file://$(abspath $(BUILD))/screenshot.svg#s=ZSTD'
	pngquant --force --nofs --strip --output docs/viewer.png $(BUILD)/screenshot.png
