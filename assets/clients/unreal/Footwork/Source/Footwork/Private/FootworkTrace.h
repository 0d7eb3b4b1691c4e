#pragma once

#if WITH_FOOTWORK
#include "FootworkLibrary.h"
#include "GameFramework/Actor.h"
#include "UObject/ObjectKey.h"
#include "FootworkCore.h"

class APawn;

/** One world's trace. */
class FFootworkTrace
{
public:
	explicit FFootworkTrace(UWorld& InWorld);

	double GetTime() const;
	/** The same on every machine, and for the actor's whole life. Empty for none. */
	std::string NameOf(const AActor* Actor);
	/** Sends one frame, and hands out the values that have come. */
	void Record(const TArray<APawn*>& Present);

	footwork::Client Client;
	footwork::unreal::Pawns Pawns;
	TMap<TObjectKey<AActor>, FFootworkSet> Handlers;

private:
	std::optional<double> GetServerTime() const;
	void ForgetDestroyed();
	bool Apply(const std::string& Key, const footwork::Value& Value) const;

	UWorld& World;
	const std::string Machine;
	footwork::unreal::Level Level;
	// Unreal's containers move their elements as bytes, which a std::string does not allow.
	TMap<TObjectKey<AActor>, FString> Names;
	std::string Problem;
};
#endif
