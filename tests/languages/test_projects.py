"""A project of several files in each language, healed by its own tests."""

import pytest
from runtimes import assert_mended, equip, lay, with_packages

RATES = "exports.tax = (net) => {\n  return net / 10;\n};\n"
CART = "const { tax } = require('./rates');\n\nexports.total = (net, tip) => {\n  const gross = net + tax(net);\n  return gross «-¦+» tip;\n};\n"
CART_TS = "import { tax } from './rates.ts';\n\nexport function total(net: number, tip: number): number {\n  const gross = net + tax(net);\n  return gross «-¦+» tip;\n}\n"
RATES_TS = "export function tax(net: number): number {\n  return net / 10;\n}\n"
ASSERTED = "test('with a tip', () => {\n  assert.equal(total(100, 5), 115);\n});\ntest('with none', () => {\n  assert.equal(total(20, 0), 22);\n});\n"
EXPECTED = "describe('total', () => {\n  it('has a tip', () => {\n    expect(total(100, 5)).toBe(115);\n  });\n  it('has none', () => {\n    expect(total(20, 0)).toBe(22);\n  });\n});\n"
NODE = {
    "package.json": '{"scripts": {"test": "node --test"}}',
    "src/rates.js": RATES,
    "src/cart.js": CART,
    "test/cart.test.js": f"const test = require('node:test');\nconst assert = require('node:assert');\nconst {{ total }} = require('../src/cart');\n{ASSERTED}",
}
JEST = {
    "package.json": "{}",
    "rates.js": RATES,
    "cart.js": CART,
    "cart.test.js": f"const {{ total }} = require('./cart');\n{EXPECTED}",
}
VITEST = {
    "package.json": '{"type": "module"}',
    "rates.ts": RATES_TS,
    "cart.ts": CART_TS,
    "cart.test.ts": f"import {{ describe, expect, it }} from 'vitest';\nimport {{ total }} from './cart.ts';\n{EXPECTED}",
}
TSX = VITEST | {
    "cart.test.ts": f"import test from 'node:test';\nimport assert from 'node:assert';\nimport {{ total }} from './cart.ts';\n{ASSERTED}"
}
RUBY = {
    "lib/rates.rb": "def tax(net)\n  net / 10\nend\n",
    "lib/cart.rb": "require_relative 'rates'\n\ndef total(net, tip)\n  gross = net + tax(net)\n  gross «-¦+» tip\nend\n",
}
MINITEST = RUBY | {
    "test/cart_test.rb": "require 'minitest/autorun'\nrequire 'cart'\n\nclass CartTest < Minitest::Test\n  def test_tip\n    assert_equal 115, total(100, 5)\n  end\n\n  def test_none\n    assert_equal 22, total(20, 0)\n  end\nend\n"
}
RSPEC = RUBY | {
    "spec/cart_spec.rb": "require 'cart'\n\nRSpec.describe 'total' do\n  it 'has a tip' do\n    expect(total(100, 5)).to eq(115)\n  end\n  it 'has none' do\n    expect(total(20, 0)).to eq(22)\n  end\nend\n"
}
GO = {
    "go.mod": "module shop\n\ngo 1.19\n",
    "rates/rates.go": "package rates\n\nfunc Tax(net int) int {\n\treturn net / 10\n}\n",
    "cart/cart.go": 'package cart\n\nimport "shop/rates"\n\nfunc Total(net, tip int) int {\n\tgross := net + rates.Tax(net)\n\treturn gross «-¦+» tip\n}\n',
    "cart/cart_test.go": 'package cart\n\nimport "testing"\n\nfunc TestTip(t *testing.T) {\n\tif got := Total(100, 5); got != 115 {\n\t\tt.Errorf("got %d", got)\n\t}\n}\n\nfunc TestNone(t *testing.T) {\n\tif got := Total(20, 0); got != 22 {\n\t\tt.Errorf("got %d", got)\n\t}\n}\n',
}
BASH = {
    "rates.sh": "tax() {\n  echo $(($1 / 10))\n}\n",
    "cart.sh": '. ./rates.sh\n\ntotal() {\n  local gross=$(($1 + $(tax "$1")))\n  echo $((gross «-¦+» $2))\n}\n',
    "check.sh": '. ./cart.sh\n[ "$(total 20 0)" = 22 ] || { echo "no tip is wrong"; exit 1; }\n[ "$(total 100 5)" = 115 ]\n',
}


@pytest.mark.parametrize(
    "files, command, proof",
    [
        pytest.param(NODE, "npm test", "2 tests pass", id="node"),
        pytest.param(JEST, "jest", "2 tests pass", id="jest", marks=pytest.mark.full),
        pytest.param(VITEST, "vitest run", "2 tests pass", id="vitest", marks=pytest.mark.full),
        pytest.param(TSX, "tsx --test cart.test.ts", "2 tests pass", id="tsx"),
        pytest.param(MINITEST, "ruby -Ilib test/cart_test.rb", "2 tests pass", id="minitest"),
        pytest.param(
            RSPEC,
            "rspec",
            "2 tests pass",
            id="rspec",
            marks=pytest.mark.full,
        ),
        pytest.param(GO, "go test ./...", "2 tests pass", id="go"),
        pytest.param(BASH, "bash check.sh", "the command passes", id="bash"),
    ],
)
def test_a_wrong_answer_is_found_and_verified(box, files, command, proof):
    lay(equip(box), files)
    if files in (JEST, VITEST):
        with_packages(box)
    result = box.reknit("--test", command)
    assert_mended(box, files, result, "verified")
    assert proof in result.last_line
