# Every inspection, a plugin's too, at its default level. `tagcorpus inspect` scores with this spec.
spec_version: 1
inspect: {errors: error, advisories: advisory}
