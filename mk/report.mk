# `make bench-report` times every format of report on small and large databases.

BENCHMARKS += bench-report

.PHONY: bench-report
bench-report: $(BUILD)/wgtune
	PYTHONPATH=tests/support python3 bench/report.py $<
