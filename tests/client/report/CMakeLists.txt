arena_test(report_test arena_report)
