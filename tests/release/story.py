"""What happened in the stored project, in the words that the maker types and the tests look for."""

IMPORTER = "11111111-aaaa-4aaa-8aaa-000000000001"  # Gives the rule. One turn is forgotten.
INVOICES = "22222222-bbbb-4bbb-8bbb-000000000002"  # Is paused for one turn.
OPTED_OUT = "33333333-cccc-4ccc-8ccc-000000000003"
COMPACTED = "44444444-dddd-4ddd-8ddd-000000000004"  # Has the backup and the summary.
TEAMMATES = "55555555-eeee-4eee-8eee-000000000005"

RULE = "Never edit the files under migrations by hand"
TEAMMATES_RULE = "Always squash the voucher commits"
NOTE = "Deploys go through the staging cluster first"
TODO = "Renew the warehouse certificate"
SUMMARY = "The courier sandbox rejects parcels heavier than thirty kilograms"
FAILING_COMMAND = "pytest tests/test_rates.py"

# Each of these words stands in one place only.
IN_TOOL_OUTPUT = "marmalade"
IN_REASONING = "zeppelin"
FORGOTTEN_WORD = "Quillfeather"
PAUSED_WORD = "Bramblewick"
OPTED_OUT_WORD = "Thistledown"
WITHHELD = (FORGOTTEN_WORD, PAUSED_WORD, OPTED_OUT_WORD)
