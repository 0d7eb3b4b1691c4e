// Sends a character's capsule, movement, montage and nearby collision to Footwork. MIT licence.
// UNTRIED: written for Unreal Engine 5, but never compiled against it or run in it.
#pragma once

#include "CoreMinimal.h"
#include "Components/ActorComponent.h"
#include "FootworkComponent.generated.h"

struct FFootworkLink;

/** Takes a value from Footwork, on the game thread. Words come without quotes. False refuses it. */
DECLARE_DYNAMIC_DELEGATE_RetVal_TwoParams(bool, FFootworkSet, const FString&, Key, const FString&, Value);

/** Add one to each character. Those of a world share one trace, with the options of the first to begin play. */
UCLASS(ClassGroup = Debug, meta = (BlueprintSpawnableComponent))
class UFootworkComponent : public UActorComponent
{
	GENERATED_BODY()

public:
	/** A file under Saved to write to. If empty, the trace goes to the socket. */
	UPROPERTY(EditAnywhere, Category = Footwork)
	FString File;

	UPROPERTY(EditAnywhere, Category = Footwork, meta = (ClampMin = 1, ClampMax = 65535))
	int32 Port = 7878;

	/** The game calls ReportHit for every hit, so an attack without one has missed. */
	UPROPERTY(EditAnywhere, Category = Footwork)
	bool bReportsHits = false;

	UPROPERTY(EditAnywhere, Category = Footwork)
	int32 Team = 0;

	/** Static collision within this many centimetres is sent; 0 sends none. */
	UPROPERTY(EditAnywhere, Category = Footwork)
	float CollisionRange = 1500;

	UPROPERTY(BlueprintReadWrite, Category = Footwork)
	FFootworkSet OnSet;

	/** Any part of a scenario, as a JSON object. */
	UFUNCTION(BlueprintCallable, Category = Footwork)
	void SendSettings(const FString& Json);

	UFUNCTION(BlueprintCallable, Category = Footwork)
	void ReportAttack(const FString& Move, const AActor* Target);

	UFUNCTION(BlueprintCallable, Category = Footwork)
	void ReportHit(const AActor* Target);

	UFUNCTION(BlueprintCallable, Category = Footwork)
	void ReportAttackEnd(bool bInterrupted);

	UFUNCTION(BlueprintCallable, Category = Footwork)
	void ReportJump();

	/** One traversal check: with an Action if it passed, or else with a Reason. */
	UFUNCTION(BlueprintCallable, Category = Footwork)
	void ReportTraversal(const FString& Action, const FString& Reason, float Height, float Depth,
						 const UObject* Montage, float StartTime, float PlayRate);

	UFUNCTION(BlueprintPure, Category = Footwork)
	int64 GetDroppedLines() const;

protected:
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type Reason) override;

private:
	friend struct FFootworkLink;

	TSharedPtr<FFootworkLink> Link;
	FVector2D SentCapsule = FVector2D::ZeroVector;
	TOptional<FVector> ScannedAt;
};
