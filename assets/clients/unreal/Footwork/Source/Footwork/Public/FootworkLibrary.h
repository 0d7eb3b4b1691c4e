#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "FootworkLibrary.generated.h"

class AActor;

/** Takes a value from Footwork, on the game thread. Words come without quotes. False refuses it. */
DECLARE_DYNAMIC_DELEGATE_RetVal_TwoParams(bool, FFootworkSet, const FString&, Key, const FString&, Value);

/**
 * Tells Footwork what it cannot see. Call these on the game thread; they do nothing if the game does not record.
 * What is set holds until it is set again.
 */
UCLASS()
class FOOTWORK_API UFootworkLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void ReportAttack(const AActor* Actor, const FString& Move, const AActor* Target);

	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void ReportHit(const AActor* Actor, const AActor* Target);

	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void ReportAttackEnd(const AActor* Actor, bool bInterrupted);

	/** When jump is pressed. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void ReportJump(const AActor* Actor);

	/** One traversal check: with an Action if it passed, or else with a Reason. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void ReportTraversal(const AActor* Actor, const FString& Action, const FString& Reason, float Height,
								float Depth, const UObject* Montage, float StartTime = 0.0f, float PlayRate = 1.0f);

	/** When the pawn is ordered to move. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void ReportMoveTo(const AActor* Actor, FVector Goal);

	/** When the game moves the pawn on purpose. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void ReportTeleport(const AActor* Actor);

	/** When the same pawn starts again. A newly spawned one needs no report. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void ReportRespawn(const AActor* Actor);

	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void ReportLog(const AActor* Actor, const FString& Category, const FString& Text);

	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetTeam(const AActor* Actor, int32 Team);

	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetAlive(const AActor* Actor, bool bAlive);

	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetTargetable(const AActor* Actor, bool bTargetable);

	/** The style in the settings that its attacks use. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetStyle(const AActor* Actor, const FString& Style);

	/** An empty name is no weapon. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetWeapon(const AActor* Actor, const FString& Weapon);

	/** The actor that it has locked on to, or none. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetLock(const AActor* Actor, const AActor* Target);

	/** The actor that its attack steers at, or none, and the gap in cm at which it stops. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetSteering(const AActor* Actor, const AActor* Target, float StopDistance);

	/** The state of its state machine. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetState(const AActor* Actor, const FString& State);

	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetGait(const AActor* Actor, const FString& Gait);

	/** Whether a joint is on the ground. Without it, Footwork works that out. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetPlanted(const AActor* Actor, FName Joint, bool bPlanted);

	/** A number to plot. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SetValue(const AActor* Actor, const FString& Key, double Value);

	/** Any part of a scenario, as a JSON object. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void SendSettings(const AActor* Actor, const FString& Json);

	/** Gives this actor's handler the values that Footwork sends, for as long as the actor lives. */
	UFUNCTION(BlueprintCallable, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static void BindOnSet(const AActor* Actor, FFootworkSet OnSet);

	/** How many lines of this level's trace were lost. */
	UFUNCTION(BlueprintPure, Category = Footwork, meta = (DefaultToSelf = "Actor"))
	static int64 GetDroppedLines(const AActor* Actor);
};
