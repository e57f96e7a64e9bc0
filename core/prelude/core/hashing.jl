# Hashes that agree with `isequal`.

export hash

# The finaliser of SplitMix64.
function mix_bits(bits::UInt64)
    bits = xor(bits, bits >> 30) * 0xbf58476d1ce4e5b9
    bits = xor(bits, bits >> 27) * 0x94d049bb133111eb
    xor(bits, bits >> 31)
end

"`hash(x[, seed])` is an integer that is the same for values that are `isequal`."
hash(x) = hash(x, zero(UInt))
hash(x, seed::UInt) = mix_bits(objectid(x) % UInt + 3 * seed)
hash(s::AbstractString, seed::UInt) = mix_bits(objectid(String(s)) % UInt + 3 * seed)
hash(x::MachineReal, seed::UInt) =
    mix_bits(cast_bits(UInt64, isnan(x) ? NaN : Float64(x)) + 3 * seed)
hash(x::Some, seed::UInt) = hash(x.value, seed + 1)
hash(z::Complex, seed::UInt) = isequal(z.im, 0) ? hash(z.re, seed) : hash(z.im, hash(z.re, seed))
function hash(items::Union{AbstractArray,Tuple,NamedTuple,Pair}, seed::UInt)
    fold_left(identity, (seed, x) -> hash(x, seed), items, items isa AbstractArray && has_offset_axes(items) ? hash(map(first, axes(items)), seed) : seed + 1)
end
hash(items::Union{AbstractDict,AbstractSet}, seed::UInt) =
    hash(fold_left(hash, xor, items, zero(UInt)), seed)
