import Base.Broadcast: Broadcasted, ArrayStyle, AbstractArrayStyle
abstract type Wrapper{T} <: AbstractVector{T} end
Base.size(w::Wrapper) = size(w.data)
Base.getindex(w::Wrapper, i::Int) = w.data[i]
Base.setindex!(w::Wrapper, v, i::Int) = w.data[i] = v
for name in (:Bare, :Instance, :Ranked, :Short, :Scaled, :Right)
    @eval struct $name{T} <: Wrapper{T}
        data::Vector{T}
    end
end

Base.BroadcastStyle(::Type{Bare}) = ArrayStyle{Bare}()  # problem
Base.BroadcastStyle(::Instance) = ArrayStyle{Instance}()  # problem

struct RankedStyle{N} <: AbstractArrayStyle{N} end
RankedStyle{M}(::Val{N}) where {M,N} = RankedStyle{N}()
Base.BroadcastStyle(::Type{<:Ranked}) = RankedStyle{1}()
Base.similar(bc::Broadcasted{<:RankedStyle}, ::Type{T}) where {T} = Ranked(zeros(T, length(bc)))
Base.copyto!(out::Ranked, bc::Broadcasted{RankedStyle}) = out  # problem

Base.BroadcastStyle(::Type{<:Short}) = ArrayStyle{Short}()
Base.similar(bc::Broadcasted{ArrayStyle{Short}}) = Short(zeros(length(bc)))  # problem

Base.broadcasted(::typeof(*), a::Float64, s::Scaled) = Scaled(a * s.data)  # problem
Base.broadcasted(::typeof(+), a::Scaled, b::Scaled) = Scaled(a.data + b.data)  # note

Base.BroadcastStyle(::Type{<:Right}) = ArrayStyle{Right}()
Base.similar(bc::Broadcasted{ArrayStyle{Right}}, ::Type{T}) where {T} = Right(zeros(T, length(bc)))

x = ones(3)
Bare(x) .+ 1; Instance(x) .+ 1; Ranked(x) .+ 1; 2 .* Scaled(x); Scaled(x) .+ 1; Right(x) .+ 1
Short(x) .+ 1

module Package
using Base.Broadcast: ArrayStyle, Broadcasted
struct Tagged{T} <: AbstractVector{T}
    data::Vector{T}
end
BroadcastStyle(::Type{<:Tagged}) = ArrayStyle{Tagged}()  # problem
similar(bc::Broadcasted{ArrayStyle{Tagged}}, ::Type{T}) where {T} = Tagged(zeros(T, length(bc)))  # problem
copy(tagged::Tagged) = tagged
end
