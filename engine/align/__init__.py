"""The aligner pairs the blocks of two trees and names what changed, for `flow` and `diff`."""
